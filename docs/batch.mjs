// Runs a batch on a ppi server from Node, using only the .proto files.
// Usage: PPI_PROTOS=$(ppi protos) PPI_TOKEN=... node batch.mjs HOST:PORT INTERACTIONS DOMAINS
import { createReadStream, statSync } from "node:fs";
import { randomUUID } from "node:crypto";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";

const [address, interactionsFile, domainsFile] = process.argv.slice(2);
const definitions = loader.loadSync(["ppi/v1/datasets.proto", "ppi/v1/jobs.proto"], {
  includeDirs: [process.env.PPI_PROTOS ?? fileURLToPath(new URL("../proto", import.meta.url))],
  enums: String,
  longs: Number,
  arrays: true,
});
const { DatasetService, JobService } = grpc.loadPackageDefinition(definitions).ppi.v1;
const datasets = new DatasetService(address, grpc.credentials.createInsecure());
const jobs = new JobService(address, grpc.credentials.createInsecure());
const token = new grpc.Metadata();
token.set("authorization", `Bearer ${process.env.PPI_TOKEN}`);

// Without a name in its header an upload is temporary, and the server names it.
function upload(path) {
  async function* messages() {
    yield { header: { sizeBytes: statSync(path).size } };
    for await (const data of createReadStream(path)) yield { data };
  }
  return new Promise((resolve, reject) => {
    const call = datasets.uploadDataset(token, (error, response) =>
      error ? reject(error) : resolve({ upload: response.item.name, name: path }),
    );
    pipeline(messages, call).catch(reject);
  });
}

const network = { interactions: await upload(interactionsFile), domains: await upload(domainsFile) };
const halfway = { fields: { threshold: { numberValue: 0.5 } } };
const batch = await promisify(jobs.submitJobs.bind(jobs))(
  {
    requestId: randomUUID(),
    jobs: [
      { infer: network },
      { infer: { ...network, method: "em" } },
      { infer: { ...network, method: "lpbn", options: halfway } },
    ],
  },
  token,
);

for (const { id, options } of batch.jobs) {
  for await (const { job } of jobs.watchJob({ id }, token)) {
    console.error(id, job.state, job.progress?.stage ?? "");
  }
  // A table comes in pieces, each a list of columns. A failed job throws its error here.
  const table = {};
  for await (const { part } of jobs.getJobResult({ id }, token)) {
    for (const column of part.table?.name === "table" ? part.table.rows.columns : []) {
      const { name, texts, numbers, integers, flags } = column;
      table[name] = (table[name] ?? []).concat(texts, numbers, integers, flags);
    }
  }
  const best = table.domain_a.slice(0, 3).map((domain, row) => `${domain}-${table.domain_b[row]}`);
  console.log(options.fields.method.stringValue, table.score.length, "pairs, best:", ...best);
}
