"""Bytes to blocks: a module for each kind of file. `kinds.content_of` tells the kind. Nothing here finds speakers."""
