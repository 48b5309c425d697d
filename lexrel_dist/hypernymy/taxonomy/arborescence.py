"""Choosing one parent for each node, so that there is no cycle and the total weight is highest.

This is the algorithm of Chu, Liu and Edmonds, with SciPy to find the cycles. NetworkX's version
copies the graph for each cycle, which takes minutes and gigabytes on a large taxonomy.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.tokenizer import Ints


def choose_edges(children: Ints, parents: Ints, weights: Floats) -> Ints:
    """Return the indices of the edges of a maximum spanning arborescence.

    A node that is never a child is a root, and every child must have a way to one. No edge may
    lead from a node to itself.
    """
    edges = np.arange(len(children))
    rounds = []
    # In each round, every node takes its best edge, and each cycle becomes one node of the next.
    while len(edges):
        nodes, ends = np.unique([children, parents], return_inverse=True)
        children, parents = ends.reshape(2, -1)
        order = np.lexsort([-weights, children])
        _, firsts = np.unique(children[order], return_index=True)
        best = order[firsts]
        rounds.append((edges, children, best))

        cycle_of, is_trapped = _find_cycles(children[best], parents[best], len(nodes))
        best_weights = np.zeros(len(nodes))
        best_weights[children[best]] = weights[best]
        # To leave a cycle by another edge costs the weight of the one that is given up.
        weights = weights - best_weights[children]
        is_open = is_trapped[children] & (cycle_of[children] != cycle_of[parents])
        edges, weights = edges[is_open], weights[is_open]
        children, parents = cycle_of[children[is_open]], cycle_of[parents[is_open]]

    # Going back, a node keeps its best edge unless a later round has chosen another for it.
    chosen = edges
    for edges, children, best in reversed(rounds):
        has_edge = np.isin(children[best], children[np.searchsorted(edges, chosen)])
        chosen = np.concatenate([chosen, edges[best[~has_edge]]])
    return np.sort(chosen)


def _find_cycles(children: Ints, parents: Ints, size: int) -> tuple[Ints, np.ndarray]:
    """Return a number that the nodes of each cycle share, and which nodes lead into a cycle."""
    graph = csr_array((np.ones(len(children)), (children, parents)), (size, size))
    _, cycle_of = connected_components(graph, connection="strong")
    _, tree_of = connected_components(graph, connection="weak")
    is_in_cycle = np.bincount(cycle_of)[cycle_of] > 1
    return cycle_of, np.isin(tree_of, tree_of[is_in_cycle])
