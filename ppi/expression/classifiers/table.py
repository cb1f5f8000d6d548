from ppi.expression.classifiers import CLASSIFIERS

__all__ = ["CLASSIFIERS"]
