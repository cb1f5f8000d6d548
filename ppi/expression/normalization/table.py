from ppi.expression.normalization import NORMALIZATIONS

__all__ = ["NORMALIZATIONS"]
