// Preloaded into the 0.2.1rc2 wheel for browser tests. Its workspace controller cannot find a package
// that was packed elsewhere in the executable, and without that row the WebUI does not start. The
// controller takes one error class from it, so the build from npm serves.
import { registerHooks } from 'node:module';

registerHooks({
  resolve(specifier, context, next) {
    const isMisplaced =
      specifier === '@deepseek-ai/dsh-host-directory-picker' &&
      context.parentURL?.includes('/dsh-api-workspace-controller/');
    return next(specifier, isMisplaced ? { ...context, parentURL: import.meta.url } : context);
  },
});
