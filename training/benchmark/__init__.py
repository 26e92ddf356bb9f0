"""How well a coder does on whole sessions and on contrasts, as the product runs it."""
