"""One file per back end; `table` names them."""
