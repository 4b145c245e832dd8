export const EXAMPLES = `
Examples:
  crawl example.com -o pages.csv --report audit.html
      Every page's title, description and canonical, with a report of broken links.

  crawl shop.example.com --extract product -o products.csv
      Every product's name, price, stock and codes, with no selectors.

  crawl get shop.example.com/p/1 --field name=h1 --field price=.price
  crawl shop.example.com --keep /p/ --field name=h1 --field price=.price -o products.csv
      Try selectors on one page, then take the whole catalogue.

  crawl docs.example.com --markdown --state state/docs --incremental -o changes.jsonl
      Each night, the pages that are new, changed or gone, as Markdown.

  crawl --urls list.txt --from links --depth 0
      Only the pages in a list.

Exit codes: 0 done or stopped at a limit, 1 failed, 2 bad usage, 130 or 143 paused by a signal.`;
