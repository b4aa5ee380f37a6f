// The cost of device code, and its divergence.

import { expect, test } from "./support/index.ts";

const KERNEL = `__global__ void k(float *x, int n) {
  __shared__ float tile[64];
  if (n > 3) tile[n] = x[0];
  __syncthreads();
  if (threadIdx.x < n) x[threadIdx.x] = tile[threadIdx.x];
}
`;

test("a kernel shows its cost and its divergence, at any step and in a link", async ({ app, server, page, stranger, staticSite }) => {
  await app.visit(server.url);
  await app.open("k.hip", KERNEL);
  await expect(app.language).toHaveValue("hip");
  await app.flags.fill("-O1 --offload-arch=gfx90a");
  await expect(app.section("GPU cost")).toContainText(/Vector registers spilled0.*Shared memory256 bytes/);
  await page.getByRole("button", { name: "Divergence" }).click();
  await expect(app.section("Divergence")).toContainText("1 branch divergent");
  await app.view.locator(".row.diverging").click();
  await expect(app.section("Divergence")).toContainText("may part here");

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.view.locator(".row.divergent").first()).toContainText("workitem.id.x");
  await expect(stranger.section("GPU cost")).toContainText("256 bytes");

  const counts = await app.section("Divergence").getByText("uniformity analysis finds").textContent();
  await page.getByRole("slider", { name: "Pass" }).press("Home");
  await expect(app.section("Divergence").getByText("uniformity analysis finds")).not.toHaveText(counts!);
});

test("PTX says where its figures come from", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("k.cu", KERNEL);
  await expect(app.section("GPU cost")).toContainText(/Shared memory256 bytes.*ptxas/);
});
