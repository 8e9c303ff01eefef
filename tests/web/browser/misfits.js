// Runs in the page, and lists whatever does not fit: in its own box, across the screen, or in view with the board.

export default () => {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.getClientRects().length);
  const fault = (what, element) => faults.push(`${what}: ${element.ariaLabel ?? element.textContent.slice(0, 80)}`);
  const within = (inner, { left, right, top, bottom }) =>
    inner.left >= left - 1 && inner.right <= right + 1 && inner.top >= top - 1 && inner.bottom <= bottom + 1;

  for (const it of all("html, dialog")) if (it.scrollWidth > it.clientWidth) fault("scrolls sideways", it);

  // Each word of a control lies inside it, in one piece. A name or an address may be too long for any line.
  const range = document.createRange();
  for (const control of all("button, a.button, nav a, .bar p, .army small")) {
    const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/[^\s-]+/g)) {
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        const lines = new Set([...range.getClientRects()].filter(({ width }) => width).map(({ top }) => top));
        const spills = !within(range.getBoundingClientRect(), control.getBoundingClientRect());
        if (spills || (lines.size > 1 && /^[\p{L}.,:]+$/u.test(word))) fault(`"${word}" does not fit`, control);
      }
  }

  // Every choice of a list can be read, beside its arrow. Lists of what users wrote are as long as they made them.
  const ruler = document.createElement("canvas").getContext("2d");
  for (const list of all(".field select:not([name=match], [name=player], [name=into], [name=action])")) {
    ruler.font = `${getComputedStyle(list).fontSize} ${getComputedStyle(list).fontFamily}`;
    for (const option of list.options)
      if (ruler.measureText(option.text).width > list.clientWidth - 32 && !/^\d+$/.test(option.value))
        fault("is cut", option);
  }

  // At the top of the page, all that belongs with the board is on the screen, and the banner hides none of its words.
  const screenful = { left: 0, right: innerWidth, top: -scrollY, bottom: innerHeight - scrollY };
  for (const it of all(".in-view :is(.army, .board, .banner, button, a)"))
    if (!within(it.getBoundingClientRect(), screenful) && !(scrollY && it.matches(".board")))
      fault("is out of view", it);
  for (const it of all(".banner")) if (it.scrollHeight > it.clientHeight + 1) fault("hides words", it);
  return faults;
};
