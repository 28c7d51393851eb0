"""Dicts: records whose keys never vary, graphs, and any other pairs of keys and values."""

import copy
import graphlib
from collections.abc import Callable, Sequence
from typing import Any

from .containers import Converted, Items, Record
from .pattern import Learner, Pattern, Rejected, Sample

_Graph = dict[Any, Any]


def learn_mapping(learner: Learner, samples: Sequence[Sample]) -> Pattern:
    examples = [each.value for each in samples]
    keys = list(examples[0])

    def like_the_examples(pairs: Any) -> Any:
        mapping = copy.copy(examples[0])  # A `defaultdict` keeps its factory.
        mapping.clear()
        for key, value in pairs:
            mapping[key] = value
        return mapping

    if keys and all(each.keys() == examples[0].keys() for each in examples) and not all(map(_is_graph, examples)):
        rows = [Sample(each.example, [each.value[key] for key in keys]) for each in samples]
        record = Record(learner, rows, [repr(key) for key in keys])
        return Converted(record, lambda values: like_the_examples(zip(keys, values, strict=True)), "a dict")
    entries = Items(
        learner,
        [Sample(each.example, list(each.value.items())) for each in samples],
        noun="entries",
        item=lambda pairs: Record(learner, pairs, ["key", "value"]),
        has_order=False,
    )
    if any(examples) and all(map(_is_graph, examples)):
        return _graph(entries, like_the_examples, examples)
    return Converted(entries, like_the_examples, "a dict")


def _is_graph(mapping: _Graph) -> bool:
    """Tell whether each value holds only keys of the dict."""
    nodes = list(mapping)
    return all(
        isinstance(each, list | tuple | set | dict) and all(_is_node(node, nodes) for node in each)
        for each in mapping.values()
    )


def _is_node(value: object, nodes: Sequence[object]) -> bool:
    return isinstance(value, str | int | tuple) and value in nodes


def _graph(entries: Items, convert: Callable[[Any], _Graph], examples: Sequence[_Graph]) -> Pattern:
    has_loops = any(node in each[node] for each in examples for node in each)
    is_undirected = all(map(_is_undirected, examples))
    is_acyclic = all(map(_is_acyclic, examples))

    def closed(pairs: Any) -> _Graph:
        drawn = dict(pairs)
        edges = {(node, other) for node in drawn for other in drawn[node] if other in drawn}
        if not has_loops:
            edges = {(node, other) for node, other in edges if node != other}
        if is_undirected:
            edges |= {(other, node) for node, other in edges}
        graph = convert((node, _neighbours(node, drawn, edges)) for node in drawn)
        if (is_acyclic and not _is_acyclic(graph)) or (is_undirected and not _is_undirected(graph)):
            raise Rejected
        return graph

    notes = ["a graph, whose values hold only its keys"]
    if not has_loops:
        notes.append("no node is its own neighbour")
    if is_undirected:
        notes.append("undirected")
    if is_acyclic:
        notes.append("without cycles")
    return Converted(entries, closed, "a dict", notes)


def _neighbours(node: Any, drawn: _Graph, edges: set[tuple[Any, Any]]) -> Any:
    """Return a node's neighbours along `edges`, in the type of container that was drawn, and with any weights."""
    others = [other for other in sorted(drawn, key=repr) if (node, other) in edges]
    if not isinstance(drawn[node], dict):
        return type(drawn[node])(others)
    return {other: drawn[node][other] if other in drawn[node] else drawn[other][node] for other in others}


def _is_undirected(graph: _Graph) -> bool:
    for node, neighbours in graph.items():
        for other in neighbours:
            if node not in graph[other] or (isinstance(neighbours, dict) and neighbours[other] != graph[other][node]):
                return False
    return True


def _is_acyclic(graph: _Graph) -> bool:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        return False
    return True
