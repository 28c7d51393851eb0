"""Print the text of a PDF, or exit with what is wrong with it."""

import logging
import sys
from typing import Any

# With fewer characters a page than this, the pages are pictures.
_TEXT_A_PAGE = 40


def run(request: dict[str, Any]) -> None:
    import pypdf

    logging.disable()
    try:
        reader = pypdf.PdfReader("report.pdf")
        locked = reader.is_encrypted and not reader.decrypt("")
    except pypdf.errors.DependencyError:  # Only ciphers need another package.
        locked = True
    if locked:
        sys.exit("is encrypted")
    if len(reader.pages) > request["pages"]:
        sys.exit(f"has {len(reader.pages):,} pages, more than the {request['pages']:,} that are read")
    text = "\n".join(page.extract_text() for page in reader.pages)
    if len("".join(text.split())) <= _TEXT_A_PAGE * len(reader.pages):
        sys.exit("has almost no text, as if it were scanned")
    print(text.encode(errors="replace").decode())
