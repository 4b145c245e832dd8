/** What advertising, mail and analytics services add to a link. */
const TRACKING = `utm_* mtm_* pk_campaign pk_kwd pk_keyword pk_source pk_medium pk_content pk_cid piwik_* matomo_*
  gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid _ga _gl fbclid igshid igsh msclkid yclid ysclid
  _openstat twclid ttclid li_fat_id epik irclickid s_kwcid ef_id wt.mc_id mc_cid mc_eid mkt_tok vero_id vero_conv
  oly_anon_id oly_enc_id _hsenc _hsmi __hstc __hssc __hsfp hsctatracking`;
/** What web frameworks call a session that is not kept in a cookie. */
const SESSIONS = "jsessionid phpsessid aspsessionid* asp.net_sessionid cfid cftoken cgisessid oscsid zenid";
const WELL_KNOWN = `${TRACKING} ${SESSIONS}`.split(/\s+/);

/** Names such as `sid` also mean a story's id, so in a query they are session ids only if their value looks random. */
const MAYBE_SESSION = /^(?:sid|sessid|session|session_?id)$/i;
const RANDOM = /^(?:(?=.*\d)(?=.*[a-z])[a-z\d]{10,}|[\da-f-]{16,}|[a-z\d]{20,})$/i;

function namesPattern(names: readonly string[]): RegExp {
  const sources = names.map((name) =>
    name
      .trim()
      .replace(/[^\w*]/g, "\\$&")
      .replace(/\*+/g, ".*"),
  );
  return new RegExp(`^(?:${sources.join("|") || "(?!)"})$`, "i");
}

function decoded(name: string): string {
  return /[%+]/.test(name) ? (new URLSearchParams(name).keys().next().value ?? name) : name;
}

/**
 * Makes a function that gives a URL without the parameters that do not make a new page: `names`, in which `*` is any
 * text, and perhaps the well-known ones. A URL that has none is given back as it is.
 */
export function paramStripper(names: readonly string[], wellKnown: boolean): (url: string) => string {
  const ignored = namesPattern(wellKnown ? [...WELL_KNOWN, ...names] : names);
  function isIgnored(pair: string, inPath: boolean): boolean {
    const equals = pair.indexOf("=");
    const name = decoded(equals < 0 ? pair : pair.slice(0, equals));
    if (ignored.test(name)) return true;
    return wellKnown && equals > 0 && MAYBE_SESSION.test(name) && (inPath || RANDOM.test(pair.slice(equals + 1)));
  }
  // Old Perl and Java sites also separate a query's parameters with ";".
  const stripPair = (pair: string): string =>
    pair.includes(";")
      ? pair
          .split(";")
          .filter((part) => !isIgnored(part, false))
          .join(";")
      : isIgnored(pair, false)
        ? ""
        : pair;

  return (url) => {
    const mark = url.indexOf("?");
    if (mark < 0 && !url.includes(";")) return url;
    const path = (mark < 0 ? url : url.slice(0, mark)).replace(/;([^;/]*)/g, (all, pair) =>
      isIgnored(pair, true) ? "" : all,
    );
    const query =
      mark < 0
        ? ""
        : url
            .slice(mark + 1)
            .split("&")
            .map(stripPair)
            .filter(Boolean)
            .join("&");
    return query ? `${path}?${query}` : path;
  };
}
