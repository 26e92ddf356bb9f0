"""The checks of this computer, in the window."""
