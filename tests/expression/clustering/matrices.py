from ppi.expression.clustering.cluster import cluster as cluster_profiles
from ppi.expression.clustering.profiles import Profiles


def cluster(matrix, axis="gene", method="hierarchical", options=None, **more):
    """The clusters of a matrix as it stands, without the preparation that a request makes."""
    distance = more.pop("distance", "pearson"), more.pop("distance_options", None)
    return cluster_profiles(Profiles(matrix, axis, *distance), method, options, **more)
