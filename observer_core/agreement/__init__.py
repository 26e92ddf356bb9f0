"""How far coders agree, on lines and on whole sessions. docs/agreement.md is the manual."""
