"""Methods to compare with, on the same stage interfaces."""
