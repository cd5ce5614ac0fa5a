"""From source to an ELF file."""
