"""Let people mark by hand: in a browser, or in a spreadsheet."""
