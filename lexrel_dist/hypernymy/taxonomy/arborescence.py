"""Choosing one parent for each node, so that there is no cycle and the total weight is highest."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.tokenizer import Ints

_OUTSIDE = -1


def choose_edges(children: Ints, parents: Ints, weights: Floats) -> Ints:
    """Return the indices of the edges of a maximum spanning arborescence.

    A node that is never a child is a root, and every child must have a way to one. NetworkX's
    algorithm is slow on a large graph, so it is given only the groups of nodes that could still
    form a cycle, once hopeless edges are dropped. That leaves the result exact.
    """
    edges = np.lexsort([-weights, children])
    size = 1 + max(children.max(), parents.max())
    while True:
        graph = csr_array((np.ones(len(edges)), (children[edges], parents[edges])), (size, size))
        _, group_of = connected_components(graph, connection="strong")
        is_exit = group_of[children[edges]] != group_of[parents[edges]]
        # An edge that leaves its group closes no cycle, so the child has no use for a worse one.
        exits_before = np.cumsum(is_exit) - is_exit
        first_edge_of_child = np.searchsorted(children[edges], children[edges])
        is_useful = exits_before == exits_before[first_edge_of_child]
        if is_useful.all():
            break
        edges = edges[is_useful]

    graphs: dict[int, nx.DiGraph] = {}
    is_alone = np.bincount(group_of)[group_of[children[edges]]] == 1
    # The best of several equal edges is added last.
    for edge, leaves in zip(edges[~is_alone][::-1], is_exit[~is_alone][::-1], strict=True):
        graph = graphs.setdefault(group_of[children[edge]], nx.DiGraph())
        parent = _OUTSIDE if leaves else parents[edge]
        graph.add_edge(parent, children[edge], weight=weights[edge], index=edge)
    chosen = edges[is_alone & is_exit].tolist()
    for graph in graphs.values():
        tree = nx.maximum_spanning_arborescence(graph)
        chosen += [graph.edges[ends]["index"] for ends in tree.edges]
    return np.sort(chosen)
