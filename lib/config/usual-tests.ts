/** Where projects usually keep their tests, with the files that tell a runner which to skip. */
export const USUAL_TESTS: string[] = [
  '{test,tests,__tests__,spec,e2e,testdata,__snapshots__,__mocks__}/',
  '*.{test,spec}.*',
  // JavaScript
  '{test,tests,test-*,*-test,*_test}.{js,mjs,cjs,ts,mts,cts,jsx,tsx}',
  '{jest,vitest,playwright,ava}.config.*',
  '.mocharc.*',
  // Python
  '{test_*,*_test,test,tests,conftest}.py',
  'pytest.ini',
  // Go and Rust
  '*_test.go',
  '{tests,*_test,*_tests}.rs',
  // Java and C#
  '*{Test,Tests,TestCase,IT}.{java,kt,cs}',
  '*.{Test,Tests,UnitTests,IntegrationTests}/',
  // Ruby
  '{*_spec,*_test,test_*}.rb',
  '.rspec',
  // Shell
  '{test,test_*,*_test}.sh',
];
