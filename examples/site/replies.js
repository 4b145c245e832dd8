export function page(content) {
  const title = /<h1>(.*?)<\/h1>/.exec(content)[1];
  const nav = '<nav><a href="/">Home</a> <a href="/products/">Products</a> <a href="/cart">Cart</a></nav>';
  const head = `<title>${title}</title><meta name="description" content="${title}, at the demo tea shop">`;
  return {
    body: `<!doctype html><html lang="en"><head>${head}</head><body>${nav}<main>${content}</main></body></html>`,
  };
}

export const redirect = (location, headers) => ({ status: 302, headers: { location, ...headers } });
