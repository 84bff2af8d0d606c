"""Reading a notebook and its code, without running anything."""
