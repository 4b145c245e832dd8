import { BLOCKS, type Node, walk } from "./nodes.ts";

/** A block with less text than this outside its links is a label or a caption, not a sentence. */
const SHORTEST_SENTENCE = 50;
/** An ideograph or a Hangul syllable says about as much as this many letters. */
const IDEOGRAPH_LENGTH = 3;

/** The length of a text without its white space, in a unit that means much the same in any script. */
function lengthOf(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 32 && code !== 0xa0) length += code >= 0x3040 && code <= 0xd7af ? IDEOGRAPH_LENGTH : 1;
  }
  return length;
}

const isLink = (node: Node): boolean => node.name === "a" && node.attributes.href !== undefined;

/** Sets the measures and places of a node and all that is not dropped from it. */
export function measure(root: Node): void {
  // The text of each open block, without that of the blocks inside it.
  const blocks = [{ plain: 0, linked: 0 }];
  let block = blocks[0] as { plain: number; linked: number };
  let openLinks = 0;
  let place = 0;
  walk(root, {
    enter(node) {
      node.length = node.linked = node.prose = node.code = 0;
      node.first = ++place;
      if (isLink(node)) openLinks++;
      else if (BLOCKS.has(node.name)) {
        blocks.push(block);
        block = { plain: 0, linked: 0 };
      }
      return true;
    },
    text(text, parent) {
      const length = lengthOf(text);
      parent.length += length;
      if (openLinks > 0) parent.linked += length;
      block[openLinks > 0 ? "linked" : "plain"] += length;
    },
    leave(node) {
      node.last = place;
      if (isLink(node)) openLinks--;
      else if (BLOCKS.has(node.name)) {
        if (node.name === "pre") node.prose = node.code = node.length;
        else if (block.plain >= SHORTEST_SENTENCE && block.plain > block.linked) node.prose += block.plain;
        block = blocks.pop() ?? block;
      }
      const { parent } = node;
      if (node === root || !parent) return;
      parent.length += node.length;
      parent.linked += node.linked;
      parent.prose += node.prose;
      parent.code += node.code;
    },
  });
}
