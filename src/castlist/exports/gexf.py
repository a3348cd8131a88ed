"""The network in GEXF 1.2, which both Gephi and networkx read."""

from collections.abc import Mapping

from lxml import etree
from lxml.builder import ElementMaker

from castlist.cast import Cast
from castlist.exports.pieces import Pieces, writable
from castlist.exports.tables import TABLES, CharacterRow, character_rows

_NAMESPACE = "http://www.gexf.net/1.2draft"
_E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
_TYPES = {str: "string", int: "integer", float: "double", bool: "boolean"}
_ATTRIBUTES = {
    column: _TYPES[kind]
    for column, kind in TABLES["characters"].columns.items()
    if column not in ("character", "name")
}


def write(casts: Mapping[str, Cast]) -> Pieces:
    for name, cast in casts.items():
        root = _E.gexf(_E.meta(_E.creator("castlist")), _graph(cast), version="1.2")
        yield (
            f"{name}.gexf",
            etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True),
        )


def _graph(cast: Cast) -> etree._Element:
    declared = [_E.attribute(id=key, title=key, type=kind) for key, kind in _ATTRIBUTES.items()]
    edges = [
        _E.edge(id=str(number), source=source, target=target, weight=str(tie.scenes))
        for number, tie in enumerate(cast.network)
        for source, target in [map(writable, tie.characters)]
    ]
    return _E.graph(
        _E.attributes({"class": "node"}, *declared),
        _E.nodes(*map(_node, character_rows(cast))),
        _E.edges(*edges),
        defaultedgetype="undirected",
    )


def _node(row: CharacterRow) -> etree._Element:
    values = [
        _E.attvalue({"for": column, "value": _spelt(value)})
        for column, value in row._asdict().items()
        if column in _ATTRIBUTES and value is not None
    ]
    return _E.node(_E.attvalues(*values), id=writable(row.character), label=writable(row.name))


def _spelt(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else writable(str(value))
