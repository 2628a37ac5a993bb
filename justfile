# For convenience only: `npm test` and `npm run example` work without just.

# Everything that CI checks
ready:
    .ci/run

# Build, then run the Rust and JavaScript tests; with folders or files of tests/, only those
test *topics:
    npm test -- {{topics}}

# Place fixtures/example and run it on the host model
example:
    npm run example

fmt:
    cargo fmt

# Record the snapshots again; review them with `git diff`
snapshots:
    INSTA_UPDATE=always cargo test --test snapshots

# Compare random module graphs with native ESM; one graph: --seed N --count 1 --keep DIR
graphs *flags="--count 1000":
    cargo build
    node tests/support/scripts/graphs.mjs {{flags}}

# Run the cases of a clone of tc39/test262; also --suite language|modules, --through slot|split, --minify, --filter REGEX
test262 checkout *flags:
    cargo build
    node tests/support/scripts/test262.mjs {{checkout}} {{flags}}

# Hold vpt against WeChat's own compiler, on seeded programs and on sizes; also --seed N --count N
tools *flags:
    cargo build
    npm install --prefix benches/compiler --no-package-lock
    node tests/support/scripts/tools.mjs {{flags}}

# Print the benchmarks as Markdown; with sections, only those: speed native plugins shrink parts scale plan runtime threads lazy watch hotcode
bench *sections:
    node benches/run.mjs {{sections}}

# Rebuild fixtures/example from fixtures/example-source
bundle-example:
    node tests/support/scripts/bundle-example.mjs

# Write the npm tarballs for this machine to target/npm
npm-pack:
    node npm/pack.mjs
