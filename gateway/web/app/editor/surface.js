// The editable element, as a picture of a string: one <p> for each stretch between "\n\n".

import { paragraph } from "../ui/prose.js";

/** @typedef {import("../ui/prose.js").Mark} Mark */
/** @typedef {{anchor: number, head: number}} Selected */

export const gap = "\n\n";

export class Surface {
  /** What each paragraph was drawn from. @type {WeakMap<Node, {source: string, marks: string}>} */
  #drawn = new WeakMap();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** The text as it stands, whatever the browser or an extension has done to the elements. */
  read() {
    return Array.from(this.element.childNodes, (node) => node.textContent).join(gap);
  }

  /**
   * Brings the elements in line with a text. It leaves alone each paragraph that is right already, so ordinary
   * typing replaces nothing.
   * @param {string} text @param {Mark[]} marks
   * @returns {boolean} Whether the selection may have been lost.
   */
  draw(text, marks) {
    const wanted = layOut(text, marks);
    const present = [...this.element.childNodes];
    const same = (/** @type {Node} */ node, /** @type {typeof wanted[0]} */ block) => {
      const drawn = this.#drawn.get(node);
      return drawn?.source === block.source && drawn.marks === block.key && node.textContent === block.source;
    };
    let tail = 0;
    const most = Math.min(present.length, wanted.length);
    while (tail < most && same(present[present.length - 1 - tail], wanted[wanted.length - 1 - tail])) tail++;

    const end = present[present.length - tail] ?? null;
    const surplus = present.slice(wanted.length - tail, present.length - tail);
    let disturbed = surplus.length > 0;
    for (const node of surplus) node.remove();
    for (const [i, block] of wanted.slice(0, wanted.length - tail).entries()) {
      const old = i < present.length - tail ? present[i] : undefined;
      if (old && same(old, block)) continue;
      const fresh = paragraph(block.source, block.marks);
      const kept = old?.isEqualNode(fresh) ? old : fresh;
      this.#drawn.set(kept, { source: block.source, marks: block.key });
      if (kept === old) continue;
      if (old) old.replaceWith(fresh);
      else this.element.insertBefore(fresh, end);
      disturbed = true;
    }
    return disturbed;
  }

  /** @returns {Selected | undefined} */
  selection() {
    const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
    if (!anchorNode || !focusNode || !this.element.contains(anchorNode) || !this.element.contains(focusNode)) return;
    return { anchor: this.offsetOf(anchorNode, anchorOffset), head: this.offsetOf(focusNode, focusOffset) };
  }

  /** @param {Selected} selected */
  select({ anchor, head }) {
    getSelection()?.setBaseAndExtent(...this.pointAt(anchor), ...this.pointAt(head));
  }

  /** @param {Node} node @param {number} offset */
  offsetOf(node, offset) {
    let at = 0;
    for (const [i, block] of this.element.childNodes.entries()) {
      if (node === this.element && i === offset) return at;
      if (block.contains(node)) {
        const range = new Range();
        range.setStart(block, 0);
        range.setEnd(node, offset);
        return at + range.toString().length;
      }
      at += (block.textContent ?? "").length + gap.length;
    }
    return Math.max(0, at - gap.length);
  }

  /** @param {number} offset @returns {[Node, number]} */
  pointAt(offset) {
    for (const block of this.element.childNodes) {
      const { length } = block.textContent ?? "";
      if (offset <= length) {
        const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
        for (let text = texts.nextNode(); text instanceof Text; text = texts.nextNode()) {
          if (offset <= text.length) return [text, offset];
          offset -= text.length;
        }
        return [block, 0];
      }
      offset = Math.max(0, offset - length - gap.length);
    }
    return [this.element, this.element.childNodes.length];
  }

  /** Where an offset is on the screen. @param {number} offset */
  rectangleAt(offset) {
    const [node, at] = this.pointAt(offset);
    const range = new Range();
    range.setStart(node, at);
    const element = node instanceof Element ? node : node.parentElement;
    return range.getClientRects()[0] ?? element?.getBoundingClientRect();
  }
}

/** Gives each paragraph its marks, in its own offsets. @param {string} text @param {Mark[]} marks */
function layOut(text, marks) {
  let start = 0;
  const blocks = text.split(gap).map((source) => {
    const block = { source, start, marks: /** @type {Mark[]} */ ([]), key: "" };
    start += source.length + gap.length;
    return block;
  });
  for (const mark of marks) {
    let [low, high] = [0, blocks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (blocks[middle].start <= mark.from) low = middle;
      else high = middle - 1;
    }
    for (let block = blocks[low]; block && block.start < mark.to; block = blocks[++low]) {
      const [from, to] = [mark.from - block.start, Math.min(mark.to - block.start, block.source.length)];
      block.marks.push({ ...mark, from, to });
      block.key += `${from} ${to} ${mark.style} ${mark.id};`;
    }
  }
  return blocks;
}
