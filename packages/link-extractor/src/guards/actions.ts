const VERB =
  /^(?:edit|delete|del|remove|destroy|trash|revert|rollback|undo|undelete|add|addto(?:cart|basket|bag|wishlist)|(?:un)?subscribe|(?:up|down)?vote|unfollow|unwatch)$/;
/** These are nouns too, as in `/watch` or `/draft`, so they count only as what a script is told to do. */
const COMMAND =
  /^(?:watch|follow|like|buy|create|save|move|restore|recover|draft|draftdel|purge|(?:un)?(?:lock|publish))$/;
/** The parameters that say what a script is to do. */
const COMMAND_PARAM = /^(?:a|act|_?action|veaction|cmd|command|do|func|method|mode|op|route|task)$/i;
/** Right under one of these, a page named "delete" is about deleting. */
const TOPICS = /^(?:docs?|help|manual|reference|guides?|api|wiki|blog|news|tags?|category|search)$/i;
const LABEL =
  /^\s*(?:(?:edit|delete|remove)(?: (?:this )?(?:page|post|item|comment|entry))?|add to (?:my |shopping )?(?:cart|basket|bag|wish ?list|compare))\s*$/i;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

/** Such as `edit`, `deletePost`, `cart.add` or `add-to-cart`, but not a title such as `how-to-edit`. */
function namesAction(name: string): boolean {
  const words = wordsOf(name);
  return words.length <= 2
    ? words.some((word) => VERB.test(word))
    : /^(?:add to|remove from) \w+$/.test(words.join(" "));
}

const isCommand = (value: string): boolean => wordsOf(value).some((word) => VERB.test(word) || COMMAND.test(word));

/**
 * Whether a link plainly does something, such as edit a page or fill a basket, going by its address or its whole text.
 * That alone is too weak to skip a link on: ask it only of those that the site marks `nofollow`.
 */
export function acts(url: string, text: string): boolean {
  if (LABEL.test(text)) return true;
  const { pathname, searchParams } = new URL(url);
  for (const [name, value] of searchParams) {
    if (COMMAND_PARAM.test(name) ? isCommand(value) : namesAction(name) && !/^(?:0|false|no)$/i.test(value))
      return true;
  }
  const segments = pathname.split("/").map((segment) => segment.replace(/;.*|\.(?:php|aspx?|jsp|html?)$/g, ""));
  return segments.some((segment, index) => namesAction(segment) && !TOPICS.test(segments[index - 1] ?? ""));
}
