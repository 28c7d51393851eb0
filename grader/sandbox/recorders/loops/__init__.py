"""Record the first turns of the loops that move a vector, and shorten the loops that the request names."""

from .following import begin_run
from .rewriting import Rewriter, rewritten

__all__ = ["Rewriter", "begin_run", "rewritten"]
