"""Running an operation in a worker, locally or on Dask."""
