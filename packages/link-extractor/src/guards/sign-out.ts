const WORD = "(?:log[-_]?(?:out|off)|sign[-_]?out)";
const MENTION = new RegExp(WORD, "i");
/** The whole name of an action: `logout`, `sign_out.php`, `user.logout`, `account/logout`, `Special:UserLogout`. */
const ACTION = new RegExp(
  String.raw`(?:^|[/.:])(?:(?:do|user|customer|account|member|admin|auth|session|sso|wp)[-_]?)?${WORD}(?:\.\w+)?/?$`,
  "i",
);
/** The parameters that say what a script is to do, unlike a search's words or the address to return to. */
const ACTION_PARAM =
  /^(?:a|act|action|c|cmd|command|do|event|func|fuseaction|go|m|method|mode?|op|p|page|r|route|task|title|view|_a|_action|controller|main_page)$/i;
/** Under these, a page named "logout" is about it. */
const READING_MATTER =
  /\/(?:docs?|documentation|help|faqs?|kb|manual|reference|guides?|tutorials?|articles?|blog|posts?|news|wiki|questions|tags?|topics?|category|search)\/(?!special:)/i;
const LABEL =
  /^\s*(?:(?:log|sign)[\s-]?out|log[\s-]?off|abmelden|ausloggen|(?:se )?déconnecter|déconnexion|cerrar sesión|uitloggen|logga ut|wyloguj(?: się)?|выйти|ログアウト|退出登录)\s*$/i;

/** Whether a link signs the user out, going by its address or, if that says nothing of it, by its whole text. */
export function signsOut(url: string, text: string): boolean {
  const isLabelled = LABEL.test(text);
  if (!isLabelled && !MENTION.test(url)) return false;
  const { pathname, searchParams } = new URL(url);
  for (const [name, value] of searchParams) {
    if (ACTION.test(name) && !/^(?:0|false|no)$/i.test(value)) return true;
    if ((ACTION_PARAM.test(name) || isLabelled) && ACTION.test(value)) return true;
  }
  const path = pathname.replace(/;[^/]*/g, "").replace(/%3A/gi, ":");
  if (READING_MATTER.test(path)) return false;
  // A token may follow, as in /logout/8f3a.
  if (
    path
      .split("/")
      .slice(1)
      .some((segment) => ACTION.test(segment))
  )
    return true;
  return isLabelled && !MENTION.test(url);
}
