"""The formats that interactions and domains come in, a file each: `recognises` and `read`."""
