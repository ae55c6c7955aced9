"""Small directed graphs on people."""

from collections.abc import Mapping, Sequence

Graph = Mapping[str, Sequence[str]]


def paths_from(graph: Graph, source: str) -> dict[str, list[str]]:
    """A shortest path, with both its ends, to everyone who can be reached."""
    paths, queue = {source: [source]}, [source]
    for person in queue:
        for neighbour in graph[person]:
            if neighbour not in paths:
                paths[neighbour] = [*paths[person], neighbour]
                queue.append(neighbour)
    return paths


def smallest_sink(graph: Graph) -> tuple[str, ...]:
    """The smallest group that no edge leaves: everyone, if the graph is strongly connected."""
    sink = min((paths_from(graph, person) for person in graph), key=len)
    return tuple(person for person in graph if person in sink)
