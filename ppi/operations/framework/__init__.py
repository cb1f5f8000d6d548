"""What every request is made of: fields, inputs, a context and a result."""
