/** Files that tell a runner which tests to skip. They count as tests whatever `tests` is set to. */
export const RUNNER_SETTINGS: string[] = [
  '{jest,vitest,playwright,ava,karma,cypress}.{config,conf,setup,workspace}.*',
  '{.mocharc.*,.taprc,.rspec,phpunit.xml*}',
  '**/.mvn/{maven,jvm}.config',
  '{conftest.py,pytest.ini,.pytest.ini,pytest.toml}',
];

/** Where projects usually keep their tests. */
export const USUAL_TESTS: string[] = [
  '{test,tests,Test,Tests,__tests__,spec,specs,e2e,testdata,__snapshots__,__mocks__}/',
  '*.{test,spec,cy}.*',
  '*_{test,tests,spec,unittest}.*',
  // JavaScript
  '{test,tests,test-*,*-test,*-spec}.{js,mjs,cjs,ts,mts,cts,jsx,tsx}',
  // Python, Ruby, Rust, C and shell
  '{test,tests,test_*}.{py,rb,rs,c,cc,cpp,sh}',
  // Java and C#
  '*{Test,Tests,TestCase,IT}.{java,kt,cs}',
  '*.{Test,Tests,UnitTests,IntegrationTests}/',
];
