"""The inference methods, a file each; `table` names them."""
