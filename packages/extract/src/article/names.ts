import { plainLine } from "../page/text.ts";

const VERBS =
  "(?:written|posted|published|submitted|created|reported|words|story|text|article|geschrieben|verfasst|erstellt|veröffentlicht|gepostet|publiziert|eingestellt|(?:ein )?(?:artikel|beitrag|gastbeitrag|kommentar|bericht|interview)|écrit|publié|rédigé|posté|escrito|publicado|scritto|pubblicato|geschreven|geplaatst|skrevet|skriven)";
const NOUNS =
  "authors?|autor(?:in|en|innen|a|es|e|ka|:in|\\*in)?|auteure?s?|verfasser(?:in)?|texte?|texto|tekst|redakteur(?:in)?|автор|yazar|szerző|penulis|作者|記者|记者|著者|文|글";
/** "By" in many languages, and words such as "Author:". */
export const BY = `(?:(?:${VERBS} )?(?:by|von|par|por|door)|${VERBS} (?:da|de|av|af)|di|av|af|oleh|przez|a cura di)(?![\\p{L}\\p{N}'’-]):?|(?:${NOUNS})[ \\t]*[:：/\\n]`;

const LEAD = new RegExp(
  `^[^\\p{L}]*(?:(?:alles?|mehr|more|all|weitere)(?: \\p{L}+)? (?:by|von|from)|${BY}|(?:about|über|sobre) (?:the|den|die|el|la) (?:${NOUNS})|(?:${NOUNS})(?!\\p{L}))\\s*`,
  "iu",
);
/** Where the names end, and a date, a place or a role begins. */
const END =
  /\s(?:on|am|le|el|il|op|em|in|at|for|für|aus|from|vom|um|posted|published|updated|veröffentlicht|aktualisiert)(?!\p{L})|\s[-–—/]\s*\d|\s[-–—]\s|[|·•(（»@]|(?<![\p{L}\d])\d/u;
const BETWEEN = /\s*[,;&、，]\s*|\s\/\s|\s(?:and|und|et|y|e|en|och|og|и)\s/u;
const PARTICLE = /^(?:von|van|vom|de[lnrs]?|della|d[aiou]s?|l[ae]|zu[mr]?|te[nr]|bin|al|el|of|the|d['’].*|al-.*)$/;
const ROLE =
  /(?<!\p{L})(?:editor|reporter|correspondent|writer|contributor|columnist|journalist(?:in)?|\p{L}*redakteur(?:in)?|\p{L}*korrespondent(?:in)?|director|manager|professor|ph\.?d|m\.?d|m\.?sc?|rd)\.?$/iu;
const NO_NAME =
  /^(?:admin\w*|webmaster|super user|user|unknown|anonym\w*|none|by|von|home|share|follow|e-?mail|contact|kontakt|twitter|facebook|fotos?|photos?|(?:read )?more|mehr|comments?|kommentare?)$|^(?:view|all|alle|more|mehr|see|about|über|follow|photos?|fotos?|bild|image)[ :]|www\.|\[at\]|[:?!]/i;

/** Whether a text is written as a person's name is: a few words, each with a capital. */
export function looksLikeName(text: string): boolean {
  const words = text.split(" ").filter((word) => !PARTICLE.test(word));
  return (
    words.length > 0 && words.length <= 4 && words.every((word) => /^[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]*$/u.test(word))
  );
}

/** The names in a byline or in metadata, without "By", dates and roles. */
export function namesIn(written: string): string[] {
  const line = plainLine(written.slice(0, 500)) ?? "";
  if (/^(?:https?:|www\.|\/)|^\S+@\S+$/.test(line)) return [];
  const [names = ""] = line.replace(LEAD, "").replace(/^@/, "").split(END, 1);
  const parts = names.split(BETWEEN).map((part) => part.replace(/^[\s:–—-]+|[\s:–—/-]+$|(?<=\p{L}{4})\.$/gu, ""));
  const [first = "", second = ""] = parts;
  // "Curie, Marie" is one person.
  if (parts.length === 2 && names.includes(",") && !/ ./.test(first + second) && parts.every(looksLikeName))
    return [`${second} ${first}`];
  return parts.filter((part, at) => {
    if (!/\p{L}.*\p{L}/u.test(part) || part.split(" ").length > 6 || NO_NAME.test(part)) return false;
    // What follows a full name and a comma is another full name, or else a role, a place or an employer.
    const isAfterComma = names.includes(`, ${part}`);
    return (
      at === 0 ||
      (!ROLE.test(part) && (!isAfterComma || (looksLikeName(part) && part.includes(" ") === first.includes(" "))))
    );
  });
}
