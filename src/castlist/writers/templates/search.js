{
  const box = document.querySelector("#search");
  const count = document.querySelector("#found");
  const passages = [...document.querySelectorAll(".words")];
  const MOST_SHOWN = 2000;
  let ranges = [];
  let current = -1;

  // A match may run across the marks of several mentions.
  const rangeOf = (passage, start, end) => {
    const range = new Range();
    const nodes = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    for (let at = 0, node; at < end && (node = nodes.nextNode()); at += node.length) {
      if (at <= start) range.setStart(node, Math.min(start - at, node.length));
      range.setEnd(node, Math.min(end - at, node.length));
    }
    return range;
  };

  const show = (number) => {
    current = (number + ranges.length) % ranges.length;
    count.value = ranges.length ? `${current + 1} of ${ranges.length}` : box.value && "not found";
    const range = ranges.length ? rangeOf(...ranges[current]) : null;
    CSS.highlights.set("current", range ? new Highlight(range) : new Highlight());
    range?.startContainer.parentElement.scrollIntoView({ block: "center" });
  };

  box.addEventListener("input", () => {
    const words = box.value.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
    const pattern = new RegExp(words.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]"), "gi");
    ranges = (words ? passages : []).flatMap((passage) =>
      [...passage.textContent.matchAll(pattern)].map((m) => [passage, m.index, m.index + m[0].length]),
    );
    const shown = ranges.length > MOST_SHOWN ? [] : ranges.map((found) => rangeOf(...found));
    CSS.highlights.set("found", new Highlight(...shown));
    show(0);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") show(current + (event.shiftKey ? -1 : 1));
  });
}
