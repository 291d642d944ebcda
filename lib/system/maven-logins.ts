/** Maven finds a login by the id of a repository or a mirror. A build gets those that it fetches from. */

import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { textOfFile } from './entries.ts';
import { type IsUsed, settingsOf } from './logins.ts';
import { withoutSecretIn } from './secrets.ts';

/** Besides `pom.xml`. They name a server in quotes. */
const READS_MAVENS = /^(deps\.edn|project\.clj|build\.sbt)$/;
const FETCHES_NOTHING =
  /<!--[\s\S]*?-->|<distributionManagement>[\s\S]*?<\/distributionManagement>/g;
const PROPERTY = /\$\{[\w.-]+\}/g;
/** With no option that asks for the profile. */
const MAY_ACTIVATE = /<activeByDefault>\s*true|<(jdk|os|file)>|<name>\s*(!|env\.)/;
/** Stands for the proxies, which every build of Maven's uses. */
const PROXY = '<proxy>';
const VALUE = /<([\w.-]+)>(<!\[CDATA\[[\s\S]*?\]\]>|[^<]*)<\/\1>/g;
const ENTRY_OR_VALUE = new RegExp(
  `${VALUE.source}|<(server|mirror|repository|pluginRepository|proxy)>[\\s\\S]*?</\\3>`,
  'g',
);
/** In an option, or in the user's settings. */
const LOCAL_REPOSITORY = /(?<=maven\.repo\.local=["']?)[^\s"']+|(?<=<localRepository>)[^<]+/g;
const HOME = /^(~|\$\{?(user\.home|(env\.)?HOME)\}?)/;

const contentsIn = (xml: string, tag: string): string[] =>
  [...xml.matchAll(new RegExp(`<(${tag})>([\\s\\S]*?)</\\1>`, 'g'))].map(([, , inner = '']) =>
    inner.trim(),
  );

const firstIn = (xml: string, tag: string): string => contentsIn(xml, tag)[0] ?? '';

const xmlOf = (path: string): string => textOfFile(path).replace(FETCHES_NOTHING, '');

const optionsIn = (folder: string): string =>
  [
    textOfFile(join(folder, '.mvn/maven.config')),
    process.env.MAVEN_OPTS,
    process.env.MAVEN_ARGS,
  ].join('\n');

/** The folders in which Maven may keep what it has downloaded for the project in `folder`. */
export function localRepositories(folder: string, commands: readonly string[] = []): string[] {
  const settings = [...settingsOf('maven').map(xmlOf), optionsIn(folder), ...commands].join('\n');
  return ['~/.m2/repository', ...(settings.match(LOCAL_REPOSITORY) ?? [])].map((each) =>
    resolve(folder, each.trim().replace(HOME, homedir)),
  );
}

/** The texts of these, of their modules and of their parents, as far as those have been downloaded. */
function familyOf(poms: readonly string[]): string[] {
  const stores = new Set(poms.flatMap((pom) => localRepositories(dirname(pom))));
  const [paths, texts] = [new Set(poms), [] as string[]];
  for (const path of paths) {
    const text = xmlOf(path);
    texts.push(text);
    const parent = firstIn(text, 'parent');
    const [group, name, version] = ['groupId', 'artifactId', 'version'].map((tag) =>
      firstIn(parent, tag),
    );
    const stored = `${group?.replaceAll('.', '/')}/${name}/${version}/${name}-${version}.pom`;
    const relatives = parent ? [firstIn(parent, 'relativePath') || '..'] : [];
    for (const way of [...contentsIn(text, 'module'), ...relatives])
      paths.add(resolve(dirname(path), way, way.endsWith('.xml') ? '' : 'pom.xml'));
    for (const store of parent ? stores : []) paths.add(join(store, stored));
  }
  return texts;
}

/** The ids of the servers from which the build fetches, and the properties that it reads, as `${name}`. */
export function namedByMaven(files: readonly string[]): IsUsed {
  const poms = files.filter((path) => basename(path) === 'pom.xml');
  const others = files.filter((path) => READS_MAVENS.test(basename(path)));
  if (poms.length + others.length === 0) return () => false;
  const settings = settingsOf('maven').map(xmlOf).join('\n');
  const options = poms.flatMap((pom) => optionsIn(dirname(pom)).split(/[\s,=]+|-[PD]/));
  const chosen = [...contentsIn(settings, 'activeProfile'), ...options.filter(Boolean)];
  const profiles = contentsIn(settings, 'profile').filter(
    (each) =>
      MAY_ACTIVATE.test(firstIn(each, 'activation')) ||
      contentsIn(each, 'id|name').some((name) => chosen.includes(name)),
  );
  const build = [...familyOf(poms), ...profiles].join('\n');
  const filledIn = (id: string): string =>
    id.replace(PROPERTY, (name) => firstIn(build, name.slice(2, -1)));
  const ids = [
    ...contentsIn(build, 'repository|pluginRepository').map((each) =>
      filledIn(firstIn(each, 'id')),
    ),
    ...others.flatMap((path) => textOfFile(path).match(/(?<=")[\w.-]+(?=")/g) ?? []),
  ];
  const mirrors = contentsIn(settings, 'mirror').filter((each) =>
    firstIn(each, 'mirrorOf')
      .split(/\s*,\s*/)
      .some((id) => id.includes('*') || id === 'central' || ids.includes(id)),
  );
  const names = new Set([
    ...[PROXY, ...ids, ...mirrors.map((each) => firstIn(each, 'id'))],
    ...([build, ...mirrors].join().match(PROPERTY) ?? []),
  ]);
  // It unlocks the passwords that stand in braces.
  const needsMaster = contentsIn(settings, 'password|passphrase').some((each) =>
    /(?<!\$)\{.+\}/.test(each),
  );
  return (name) => names.has(name) || (needsMaster && name === `\${master}`);
}

/** Within a server, a `value` is a header's. */
const withoutSecrets = (xml: string, entry?: string): string =>
  xml.replace(VALUE, (_, tag: string, value: string) => {
    const name = entry === 'server' && tag === 'value' ? 'token' : tag;
    return `<${tag}>${withoutSecretIn(name, value)}</${tag}>`;
  });

export const withoutUnusedOfMaven = (text: string, isUsed: IsUsed): string =>
  text.replace(ENTRY_OR_VALUE, (xml, tag?: string, _?: string, entry?: string) => {
    const rest = withoutSecrets(xml, entry);
    const id = entry === 'proxy' ? PROXY : firstIn(xml.replace(FETCHES_NOTHING, ''), 'id');
    return rest === xml || isUsed(entry ? id : `\${${tag}}`, 'maven') ? xml : rest;
  });
