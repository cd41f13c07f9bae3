"""What a reader would see of a page, measured in the browser."""

from itertools import combinations

_TEXTS = """(root) => {
  const found = [];
  const walker = document.createTreeWalker(document.querySelector(root), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, range] = [walker.currentNode, document.createRange()];
    if (!node.data.trim() || !node.parentElement.checkVisibility()) continue;
    range.selectNodeContents(node);
    const zoom = node.parentElement.getScreenCTM?.().a ?? 1;
    const size = parseFloat(getComputedStyle(node.parentElement).fontSize) * zoom;
    for (const { left, top, right, bottom } of range.getClientRects()) {
      found.push({ text: node.data, size, box: [left, top, right, bottom] });
    }
  }
  return found;
}"""


def texts(page, root="body"):
    """Each line of text that shows, with its size in pixels and its box."""
    return page.evaluate(_TEXTS, root)


def boxes(page, query):
    found = page.eval_on_selector_all(query, "(all) => all.map((e) => e.getBoundingClientRect())")
    return [[box[edge] for edge in ("left", "top", "right", "bottom")] for box in found]


def centre(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def overlaps(found, slack=1.5):
    """The pairs of boxes that share more than a line's own margin."""
    return [
        (a, b)
        for a, b in combinations(found, 2)
        if all(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) > slack for i in (0, 1))
    ]


def is_within(box, outer):
    return all(outer[i] - 1 <= box[i] and box[i + 2] <= outer[i + 2] + 1 for i in (0, 1))
