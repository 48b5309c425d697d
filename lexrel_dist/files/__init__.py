"""Reading and writing files at any fsspec location."""
