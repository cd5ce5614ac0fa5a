"""The one reader of ELF files: their parts, their debug information, and what counts as a function in them."""
