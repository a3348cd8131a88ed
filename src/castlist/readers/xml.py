"""XML that can make us open no file and no address."""

from lxml import etree


def parse_xml(text: str) -> etree._Element:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    return etree.fromstring(text.lstrip().encode(), parser)
