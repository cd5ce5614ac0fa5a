"""What the manual takes from the product: its measured tables, and the output of its examples."""
