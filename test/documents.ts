import { readFileSync } from "node:fs";

/** One of the sample documents. Pandoc made each `guide.*` from the same few lines of Markdown. */
export const sampleDocument = (name: string): Buffer =>
  readFileSync(new URL(`fixtures/documents/${name}`, import.meta.url));

/** A PDF of one page, with a heading and a paragraph that starts with `line`. `padding` is how many bytes of comment it has besides. */
export function pdfOf(heading: string, line: string, padding = 200_000): Buffer {
  const filler = " 0 -14 Td (The converter takes the size that most lines have for that of plain text.) Tj".repeat(3);
  const content = heading ? `BT /F1 24 Tf 72 720 Td (${heading}) Tj /F1 11 Tf 0 -40 Td (${line}) Tj${filler} ET` : "";
  const font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
  const objects = [
    "/Type /Catalog /Pages 2 0 R >>",
    "/Type /Pages /Count 1 /Kids [3 0 R] >>",
    `/Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F1 ${font} >> >> /Contents 4 0 R >>`,
    `/Length ${content.length} >>\nstream\n${content}\nendstream`,
  ];
  let text = `%PDF-1.7\n%${"-".repeat(padding)}\n`;
  let index = "xref\n0 5\n0000000000 65535 f \n";
  for (const [nth, object] of objects.entries()) {
    index += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${nth + 1} 0 obj\n<< ${object}\nendobj\n`;
  }
  return Buffer.from(`${text}${index}trailer\n<< /Root 1 0 R /Size 5 >>\nstartxref\n${text.length}\n%%EOF\n`);
}
