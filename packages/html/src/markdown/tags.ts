const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

export const HEADINGS = setOf("h1 h2 h3 h4 h5 h6");

/** Elements that start on a line of their own. */
export const BLOCKS = setOf(`address article aside blockquote body caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search
  section summary table tbody td tfoot th thead tr ul`);

/** Elements that are pieces of a text, rather than boxes that a page is laid out with. */
export const FLOW = setOf("p pre h1 h2 h3 h4 h5 h6 blockquote dl dt dd ul ol li table figure");

/** Elements that hold nothing to read. `head` is not among them, since a sloppy page may leave its content there. */
export const UNREADABLE = setOf(`script style title meta link base svg canvas iframe noembed noframes select datalist
  textarea audio video map rt rp`);
