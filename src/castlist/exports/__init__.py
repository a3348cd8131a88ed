"""One file a format, each from casts to the files that another tool reads."""
