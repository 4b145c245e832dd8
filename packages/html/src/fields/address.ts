import { isObject } from "../extract/things.ts";
import { imageAddress } from "../markdown/write/images.ts";
import type { Page } from "./page.ts";
import { elementOf, plain, textIn, type Value } from "./value.ts";

function addressIn(value: Value): string | undefined {
  if ("data" in value) {
    // Structured data often gives an image as an object.
    const { data } = value;
    return (isObject(data) ? [data.contentUrl, data.url] : [data]).find((url) => typeof url === "string");
  }
  const { match } = value;
  if (typeof match === "object" && "owner" in match && match.name.endsWith("srcset"))
    return imageAddress({ attributes: { srcset: match.value } });
  const element = elementOf(value);
  const shown =
    (element?.name === "img" || element?.name === "source") && imageAddress({ attributes: element.attribs });
  const address = shown || textIn(value, "href", "data-src", "src", "content", "action", "data", "url");
  // An element's text is its address only if it looks like one, as a feed's <link> does.
  const isProse =
    element && address === plain(value) && !/^(?:https?:)?\/\S*$/i.test(address) && /\s|^[^/.]*$/.test(address);
  return isProse ? undefined : address;
}

/** The absolute URL that a value stands for. An image gives what it shows once it has loaded. */
export function urlOf(value: Value, page: Page): URL | undefined {
  const address = addressIn(value)?.trim();
  return address ? page.resolve(address) : undefined;
}
