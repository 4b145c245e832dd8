import { parseSitemap, walkSitemaps } from "@crawl/sitemap";

async function main(): Promise<void> {
  const counts = { parsed: 0, walked: 0 };
  for await (const { loc } of parseSitemap("https://example.com/\n")) if (loc) counts.parsed++;
  for await (const { loc } of walkSitemaps(process.argv[2])) if (loc) counts.walked++;
  console.log(JSON.stringify(counts));
}

main();
