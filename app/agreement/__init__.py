"""The page on which coders are compared. docs/agreement.md is the reference."""
