const WORD = "(?:log[-_]?(?:out|off)|sign[-_]?out)";
const MENTION = new RegExp(WORD, "i");
/** The whole name of an action: `logout`, `sign_out.php`, `user.logout`, `account/logout`, `Special:UserLogout`. */
const ACTION = new RegExp(
  String.raw`(?:^|[/.:])(?:(?:do|user|customer|account|member|admin|auth|session|sso|saml|wp|perform|j_spring_security)[-_]?)?${WORD}(?:\.\w+)?/?$`,
  "i",
);
/** The parameters that say what a script is to do, unlike a search's words or the address to return to. */
const ACTION_PARAM =
  /^(?:a|act|action|c|cmd|command|do|event|func|fuseaction|go|m|method|mode?|op|p|page|r|route|task|title|view|_a|_action|controller|main_page)$/i;
/** Under these folders, a page named "logout" explains logging out and does not do it. */
const READING_MATTER =
  /\/(?:docs?|documentation|help|support|faqs?|kb|manual|reference|guides?|tutorials?|articles?|blog|posts?|news|wiki|questions|tags?|topics?|category|search)[/:](?!special:)/i;
const LABEL =
  /^\s*(?:(?:log|sign)[\s-]?out|log[\s-]?off|abmelden|ausloggen|(?:se )?déconnecter|déconnexion|cerrar sesión|uitloggen|logga ut|wyloguj(?: się)?|выйти|ログアウト|退出登录)\s*$/i;

/** A path segment made from a title, such as `how-to-log-out`. */
const SLUG = /-[a-z]+-|\bhow_/i;

/** Whether a link signs the user out, going by its address, its app's route, or its whole text. */
export function signsOut(url: string, text: string): boolean {
  const isLabelled = LABEL.test(text);
  if (!isLabelled && !MENTION.test(url)) return false;
  const { pathname, searchParams, hash } = new URL(url);
  for (const [name, value] of searchParams) {
    if (ACTION.test(name) && !/^(?:0|false|no)$/i.test(value)) return true;
    const mayBeAction = (ACTION_PARAM.test(name) || isLabelled) && !READING_MATTER.test(`/${value}`);
    if (mayBeAction && ACTION.test(value)) return true;
  }
  const route = /^#[!/]/.test(hash) ? hash.replace(/^#[!/]+|\?.*/g, "/") : "";
  const path = pathname.replace(/;[^/]*/g, "").replace(/%3A/gi, ":") + route;
  if (READING_MATTER.test(path)) return false;
  // Any segment, since a token may follow, as in /logout/8f3a.
  if (path.split("/").some((segment) => ACTION.test(segment))) return true;
  return isLabelled && !(MENTION.test(path) ? SLUG.test(path) : MENTION.test(url));
}

/** Whether a link is to an article of a MediaWiki, which may be called "Logout": there, only `Special:` pages act. */
export function isWikiArticle(url: string, linksBeside: readonly { url: string }[]): boolean {
  const folder = url.slice(0, url.lastIndexOf("/") + 1);
  const isTitle = /^[A-Z][^:?%]*$/.test(url.slice(folder.length));
  return isTitle && linksBeside.some((link) => link.url.startsWith(`${folder}Special:`));
}
