language: typescript
app: npx ts-node src/main.ts
# cdk8s empties this folder on every run, so it must not be dist itself.
output: dist/manifests
