BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE bodies (
	id TEXT NOT NULL, 
	html BLOB, 
	PRIMARY KEY (id)
);
INSERT INTO "bodies" VALUES('e308e4934988ab114ebd',X'28B52FFD20F20D0400E2861921A0371DD6FFFF47D220BC74FD98AF0DF979B76DB697FF1AD0BFA32437E765558303A81ADEBB27193B4A506531EC8E793F408C68D148B4C6F4B0B5CFA504A0833DF2C88EC8227B2C2C4BB9DF15AD11ADA1D691A151150BF8B8A4EE312593928093EA500DEF030800303388A3BE8114AE8DC2C781FC90EABCA88177C32C03');
INSERT INTO "bodies" VALUES('c45251e571ed13504674',X'28B52FFD6056023D0900820E3835606B75A0DF88E45410840DA3BABD7DE4306C42D1BED2CB32717CA90A5A20167D44A408F0A6E8300C20B338B03529C50A0E51146505F552B095525214354D93D4DD925455554569B7A46944C747B7A4677747DD34A2B46734230974103B2E8399C72C8C0C1021ED7B4FF39C0F28C3890912EFF1FC85A56FE0CFAE13211E97FC75B297850759A86561BDB0D78A6CD884344ECE98C81B9BE7D03CC683A871317E3A218F7B0BEE2D986CB1740485B7D86B057BC5EEC4C25EA79DD6ABC15530912EBD8262B47CA0ED326EE057EC6201ECF5B230EB35620D44000208AC0BB9146C3D1C0014C59078223B3032A008203A0089014500D10590082407881880942061402406D3809CE3E3DCDE52D5CBD07B2BB40B70C25912A853F39A43650BA9CE8B1A7837CC32');
INSERT INTO "bodies" VALUES('bfb378a8d82432f3169c',X'28B52FFD607700050800E24D3532606D73524A56102484182D66AF74392410FAE845609FAFAE4AA36A54CA1B709619EA0A4958E22B49824B858266AB3F0802BB2D2B1E218418132FD2A91A9E59D18C90E728EAB5B996F597F705086CA1CA9065BC6F0BD50ECE3E54EF30B29AF91C97B550B81D464138F402596D7E3622C27C438495B8B80BDE7F201E1B7D98AC66B4EFBAFF648FCDEFCCB738E49E1CB267837A54BC48F46940B427E78E0EB9E3EAC7C576746E8B7353922239F7244E2277C28440810CB9E2DCCB66ADCDD5E63725BDC0B927898ADC12C94032407020490059F1C8010E00353B4462E53B95E1586D8954FE67B5955F3D2BA2F00B218DA98A34A88A8D548F458DB61BA61E');
INSERT INTO "bodies" VALUES('2857a4628c5cf16712d8',X'28B52FFD608400E50700420D3332608B738D48CA064194DC5C7B7CBB5FBA22FB10CF46850576A9E9D87C16614357E28CF14487618094A695F324EF41401007072C251D21849EE99CA576E88734BC4DAB99862F9431C24C9E52BEA33C8456399AEFA64FA6D3E920CC5F44DE34110C50D2A65203B28A0A00DA7801C804A15BDD546A877E84D60197AD867B11791CC67F2C461C9C8FB354B67A3936DCEEE29398788EBDBCD0CB978C54BD4C452A2E33580A11B8701D1E3ECB548AE99EE919E61FCC37CC35D4F9927DD0CB5675C5E54785F0283048A8A424251D371000363BE460B3FB345960D040A9A234E54B56C561950F5915F057FE665568AA59F7D4B5A90A312ADC6E0C6A0F');
INSERT INTO "bodies" VALUES('33f8ac29e0db59eae930',X'28B52FFD608600DD070062CD3231706B738D482AF0FF8FC584E95EFE9B62D6A1A11B366D039A96EBDFBC67BC101534C424CDFF1F9A440B4296F488F7FF87122C211D2184DC748A89BAA1DFC9F036AD5E18BECEC5C712792AF94EF20F5AB5C07C373D329D4EE7589EE2F1A26840408232930A3061951A491C8D0F98A2896E3533A91BFA99B60197AB864BF17859C507AB546E7AA6F9B8EAE5D8703BCD0711F11C7B59A1972DF9A07A598A525C5EA8121E70E136383C76A912D3B9E9D8E518976F9763A8B325DBA0972BCA8ACB0EEAC0415080404948423A6E1000383B2461B31B355960D040A9A234E54B56C561950F5B0B38085E645568AA59F7D4B5A90A312ADC6E0C6A0F');
INSERT INTO "bodies" VALUES('fbd50923a3e51bbc3801',X'28B52FFD605001850800C28D3534606B75A06C4D722A08C28651DDDE3E721836A1685FE9659938BE54052D108B3E225204785374180648D97EC86E29567088A2282B5E2B964A29298A9AA68979C25244C707F384273347CC5224493CA319493E8790DBEEA7F9CC82C8003166DE779BEF80429A2D4C90F8CFE72D2B5BFB7E725C08F1C05CCF733B0C3CC0C00C03DDB2ED16D9C019B3CECD98B81B9CE7D83CC643A87121823C63B7BDC5F697CCA5563682C253DB6EB1ED57A554B67DD249DB0DAC028A6CD91514E2C50B691851FBDEAF6A056CBB555DB43D520D44000208AA0AA9154B3B16000E64C8FACA0E8C0C2802880E40624011203A836941CEF1716E6FA9EA65E8BD15DA0538E12C09D4A979CDA1B28554E7450DBC1B6619');
CREATE TABLE entries (
	id TEXT NOT NULL, 
	site TEXT, 
	block TEXT, 
	record_id TEXT, 
	state TEXT, 
	held_by TEXT, 
	checked_at DOUBLE, 
	data JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "entries" VALUES('102e8592ee73bcc920d0','127.0.0.1:8401','1daa73194361dee384f1','ra95c29bd64cae25','listed',NULL,1.7989467959820318222e+09,'{"kind":"place","fields":{"name":"あおば書房 第4店","address":"宮城県仙台市青葉区本町3-4-1","normalized_address":"宮城県仙台市青葉区本町3-4-1","phone":"022-200-0004","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["c9da4bcb6be45f6f1496"],"captured":1798946795.772007,"first_seen":1798946792.851317,"last_seen":1798946795.772007,"address_keys":["本町3-4-1","宮城県仙台市青葉区本町3-4-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('460f9d41a602ed616dfd','127.0.0.1:8401','c887d1bda41e2f996668','re2a851a65d1a241','gone',NULL,1.79894679602725195885e+09,'{"kind":"place","fields":{"name":"あおば書房 第6店","address":"宮城県仙台市青葉区本町3-6-1","normalized_address":"宮城県仙台市青葉区本町3-6-1","phone":"022-200-0006","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["613543a8abd49196d8f0"],"captured":1798946792.851317,"first_seen":1798946792.851317,"last_seen":1798946792.851317,"address_keys":["本町3-6-1","宮城県仙台市青葉区本町3-6-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('8f33e18f034acb80e680','127.0.0.1:8401','6bc69c47427bf461e403','r4ed78a3162fcdcf','listed',NULL,1.7989467959820318222e+09,'{"kind":"place","fields":{"name":"あおば書房 第2店","address":"宮城県仙台市青葉区本町3-2-1","normalized_address":"宮城県仙台市青葉区本町3-2-1","phone":"022-200-9999","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["c9da4bcb6be45f6f1496"],"captured":1798946795.772007,"first_seen":1798946792.851317,"last_seen":1798946795.772007,"address_keys":["本町3-2-1","宮城県仙台市青葉区本町3-2-1",""],"link":null,"teaches":true,"stated":{},"revised":{"phone":1798946796.027252}}');
INSERT INTO "entries" VALUES('7495e821cb9404930e7a','127.0.0.1:8401','d487037a084201f28e13','rb63de5a3b03f060','listed',NULL,1.79894679576499891281e+09,'{"kind":"event","fields":{"name":"秋の月見会","start":"2026-10-24","start_time":"19:00","venue":"あおば天文台","month":"2026-10"},"method":"label","confidence":0.97,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/past","sources":["http://127.0.0.1:8401/past"],"copy_keys":["dff2b354baa2377a1aa9"],"captured":1798946793.183533,"first_seen":1798946793.183533,"last_seen":1798946795.764036,"address_keys":null,"link":null,"teaches":false,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('2d60737967d9c861cae2','127.0.0.1:8401','90c987d37181fc40f2e6','rd70df5895c6b594','listed',NULL,1.7989467959820318222e+09,'{"kind":"place","fields":{"name":"あおば書房 第1店","address":"宮城県仙台市青葉区本町3-1-1","normalized_address":"宮城県仙台市青葉区本町3-1-1","phone":"022-200-0001","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["c9da4bcb6be45f6f1496"],"captured":1798946795.772007,"first_seen":1798946792.851317,"last_seen":1798946795.772007,"address_keys":["本町3-1-1","宮城県仙台市青葉区本町3-1-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('dd2fd028170bbedaf4c8','127.0.0.1:8401','b5e87af694c33ac62214','r93a6d321fb13c96','listed',NULL,1.7989467959820318222e+09,'{"kind":"place","fields":{"name":"あおば書房 第5店","address":"宮城県仙台市青葉区本町3-5-1","normalized_address":"宮城県仙台市青葉区本町3-5-1","phone":"022-200-0005","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["c9da4bcb6be45f6f1496"],"captured":1798946795.772007,"first_seen":1798946792.851317,"last_seen":1798946795.772007,"address_keys":["本町3-5-1","宮城県仙台市青葉区本町3-5-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('7ade05a4d1ec62a58354','127.0.0.1:8401','863a45bf622a7073fbef','r0cb4da12db9502f','listed',NULL,1.79894679574336314201e+09,'{"kind":"event","fields":{"name":"星空観察会","start":"2027-03-06","start_time":"19:00","venue":"あおば天文台","month":"2027-03"},"method":"label","confidence":0.97,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/event","sources":["http://127.0.0.1:8401/event"],"copy_keys":["dba2117196f0b0314549"],"captured":1798946793.046112,"first_seen":1798946793.046112,"last_seen":1798946795.74302,"address_keys":null,"link":null,"teaches":false,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('28ce54bc630a598f9ae4','127.0.0.1:8401','00915ad5a778fcd8b1a5','ra02b538e7b1f854','listed',NULL,1.79894679574853038788e+09,'{"kind":"job","fields":{"title":"法人営業","location":"宮城県仙台市青葉区","requirements":"普通自動車免許","salary":"月給20万円","employment_type":"正社員","regions":["宮城県"],"category":"sales","salary_min":200000,"salary_max":200000,"salary_period":"month","currency":"JPY"},"method":"label","confidence":0.85,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/job","sources":["http://127.0.0.1:8401/job"],"copy_keys":["61bab640222bd28f9687"],"captured":1798946792.979476,"first_seen":1798946792.979476,"last_seen":1798946795.748179,"address_keys":null,"link":null,"teaches":false,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('25ccc39f48f4bb12746c','127.0.0.1:8401','afdfc4b89d51b3926474','r8dc400e03fb9907','listed',NULL,1.7989467959820318222e+09,'{"kind":"place","fields":{"name":"あおば書房 第3店","address":"宮城県仙台市青葉区本町3-3-1","normalized_address":"宮城県仙台市青葉区本町3-3-1","phone":"022-200-0003","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.1:8401","language":"ja","url":"http://127.0.0.1:8401/shops","sources":["http://127.0.0.1:8401/shops"],"copy_keys":["c9da4bcb6be45f6f1496"],"captured":1798946795.772007,"first_seen":1798946792.851317,"last_seen":1798946795.772007,"address_keys":["本町3-3-1","宮城県仙台市青葉区本町3-3-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('cdb861b5d58a47719f19','127.0.0.2:8402','8d4df3747f4c3aaa135e','r14643a165152d50','listed',NULL,1.79894679599146556854e+09,'{"kind":"place","fields":{"name":"あおば書房 第7店","address":"宮城県仙台市青葉区本町3-7-1","normalized_address":"宮城県仙台市青葉区本町3-7-1","phone":"022-200-0007","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.2:8402","language":"ja","url":"http://127.0.0.2:8402/","sources":["http://127.0.0.2:8402/"],"copy_keys":["8f308125b158d1ae7d93"],"captured":1798946793.24739,"first_seen":1798946793.24739,"last_seen":1798946795.990984,"address_keys":["本町3-7-1","宮城県仙台市青葉区本町3-7-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('11718050b8780337286e','127.0.0.2:8402','26c2487de9014f674418','re64f698b124966d','listed',NULL,1.79894679599146556854e+09,'{"kind":"place","fields":{"name":"あおば書房 第8店","address":"宮城県仙台市青葉区本町3-8-1","normalized_address":"宮城県仙台市青葉区本町3-8-1","phone":"022-200-0008","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.2:8402","language":"ja","url":"http://127.0.0.2:8402/","sources":["http://127.0.0.2:8402/"],"copy_keys":["8f308125b158d1ae7d93"],"captured":1798946793.24739,"first_seen":1798946793.24739,"last_seen":1798946795.990984,"address_keys":["本町3-8-1","宮城県仙台市青葉区本町3-8-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
INSERT INTO "entries" VALUES('371d32d6cd56f05d1991','127.0.0.2:8402','90c987d37181fc40f2e6','rd70df5895c6b594','listed',NULL,1.79894679599146556854e+09,'{"kind":"place","fields":{"name":"あおば書房 第1店","address":"宮城県仙台市青葉区本町3-1-1","normalized_address":"宮城県仙台市青葉区本町3-1-1","phone":"022-200-0001","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"site":"127.0.0.2:8402","language":"ja","url":"http://127.0.0.2:8402/","sources":["http://127.0.0.2:8402/"],"copy_keys":["8f308125b158d1ae7d93"],"captured":1798946793.24739,"first_seen":1798946793.24739,"last_seen":1798946795.990984,"address_keys":["本町3-1-1","宮城県仙台市青葉区本町3-1-1",""],"link":null,"teaches":true,"stated":{},"revised":{}}');
CREATE TABLE harvested (
	id TEXT NOT NULL, 
	site TEXT, 
	name TEXT, 
	address TEXT, 
	name_key TEXT, 
	local_key TEXT, 
	region TEXT, 
	municipality TEXT, 
	since DOUBLE, 
	until DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "harvested" VALUES('70c6abb5c39dd027fb1b','127.0.0.1:8401','あおば書房 第4店','宮城県仙台市青葉区本町3-4-1','あおば書房第4店','本町3-4-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,NULL);
INSERT INTO "harvested" VALUES('27b7a0fcf7c6f135c63f','127.0.0.1:8401','あおば書房 第6店','宮城県仙台市青葉区本町3-6-1','あおば書房第6店','本町3-6-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,1.79894679604146027565e+09);
INSERT INTO "harvested" VALUES('8495215a0c5958a03114','127.0.0.1:8401','あおば書房 第2店','宮城県仙台市青葉区本町3-2-1','あおば書房第2店','本町3-2-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,NULL);
INSERT INTO "harvested" VALUES('f0c1160ba41297f29e98','127.0.0.1:8401','あおば書房 第1店','宮城県仙台市青葉区本町3-1-1','あおば書房第1店','本町3-1-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,NULL);
INSERT INTO "harvested" VALUES('819de0713e59c84de600','127.0.0.1:8401','あおば書房 第5店','宮城県仙台市青葉区本町3-5-1','あおば書房第5店','本町3-5-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,NULL);
INSERT INTO "harvested" VALUES('0e73d6fcaaee68111efa','127.0.0.1:8401','あおば書房 第3店','宮城県仙台市青葉区本町3-3-1','あおば書房第3店','本町3-3-1','宮城県','仙台市青葉区',1.79894679328289937973e+09,NULL);
INSERT INTO "harvested" VALUES('edc8ec213416cfffb970','127.0.0.2:8402','あおば書房 第7店','宮城県仙台市青葉区本町3-7-1','あおば書房第7店','本町3-7-1','宮城県','仙台市青葉区',1.79894679333021974564e+09,NULL);
INSERT INTO "harvested" VALUES('5f26da2346be53e5919f','127.0.0.2:8402','あおば書房 第8店','宮城県仙台市青葉区本町3-8-1','あおば書房第8店','本町3-8-1','宮城県','仙台市青葉区',1.79894679333021974564e+09,NULL);
INSERT INTO "harvested" VALUES('11eb702d89a9fc4c2f28','127.0.0.2:8402','あおば書房 第1店','宮城県仙台市青葉区本町3-1-1','あおば書房第1店','本町3-1-1','宮城県','仙台市青葉区',1.79894679333021974564e+09,NULL);
CREATE TABLE imported_pairs (
	name TEXT, 
	address TEXT
);
INSERT INTO "imported_pairs" VALUES('あおば書房 第1店','宮城県仙台市青葉区本町3-1-1');
CREATE TABLE imports (
	name TEXT NOT NULL, 
	value JSON, 
	PRIMARY KEY (name)
);
INSERT INTO "imports" VALUES('sites','[{"url":"http://127.0.0.1:8401/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null},{"url":"http://127.0.0.2:8402/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null}]');
INSERT INTO "imports" VALUES('pairs','"b385eb63cc29d8c7452d"');
CREATE TABLE leases (
	host TEXT NOT NULL, 
	run_id TEXT, 
	worker TEXT, 
	machine TEXT, 
	pid INTEGER, 
	expires_at DOUBLE, 
	PRIMARY KEY (host)
);
CREATE TABLE pages (
	id TEXT NOT NULL, 
	site TEXT, 
	url TEXT, 
	status INTEGER, 
	position INTEGER, 
	skipped TEXT, 
	captured DOUBLE, 
	seen DOUBLE, 
	checked_at DOUBLE, 
	etag TEXT, 
	last_modified TEXT, 
	content_digest TEXT, 
	encoding TEXT, 
	rendered BOOLEAN, 
	outside_links JSON, 
	language TEXT, 
	types JSON, 
	records INTEGER, 
	found TEXT, 
	rejected JSON, 
	copy_key TEXT, 
	facts TEXT, 
	basis JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "pages" VALUES('e308e4934988ab114ebd','127.0.0.1:8401','http://127.0.0.1:8401/',200,1,NULL,1798946792.77584,1.79894679573985791206e+09,1.79894679574040055275e+09,NULL,NULL,'6450743e48f319aafefb','utf-8',0,'{}','ja','[]',0,NULL,'null',NULL,NULL,'{"rules":"528bbf2c600587fa0ff1"}');
INSERT INTO "pages" VALUES('c45251e571ed13504674','127.0.0.1:8401','http://127.0.0.1:8401/shops',200,5,NULL,1.79894679577200698853e+09,1.79894679577200698853e+09,1.7989467959820318222e+09,NULL,NULL,'22958529274fb1213e9e','utf-8',0,'{}','ja','["places"]',5,'[{"kind":"place","fields":{"name":"あおば書房 第1店","address":"宮城県仙台市青葉区本町3-1-1","normalized_address":"宮城県仙台市青葉区本町3-1-1","phone":"022-200-0001","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-1-1","宮城県仙台市青葉区本町3-1-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第2店","address":"宮城県仙台市青葉区本町3-2-1","normalized_address":"宮城県仙台市青葉区本町3-2-1","phone":"022-200-9999","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-2-1","宮城県仙台市青葉区本町3-2-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第3店","address":"宮城県仙台市青葉区本町3-3-1","normalized_address":"宮城県仙台市青葉区本町3-3-1","phone":"022-200-0003","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-3-1","宮城県仙台市青葉区本町3-3-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第4店","address":"宮城県仙台市青葉区本町3-4-1","normalized_address":"宮城県仙台市青葉区本町3-4-1","phone":"022-200-0004","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-4-1","宮城県仙台市青葉区本町3-4-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第5店","address":"宮城県仙台市青葉区本町3-5-1","normalized_address":"宮城県仙台市青葉区本町3-5-1","phone":"022-200-0005","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-5-1","宮城県仙台市青葉区本町3-5-1",""],"link":null,"teaches":true}]','null','c9da4bcb6be45f6f1496','{"places":{"paths\t\tbody/table/tbody/tr/td":{"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\thits":5,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\tpages":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#0":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#3":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#9":1},"settings\tb43e739254ddb695":{"7d":1},"settings\tb43e7392eee9594a":{"7d":1},"settings\tb43e73922d083908":{"7d":1},"settings\tb43e73926c8fafed":{"7d":1},"settings\tb43e73928e14ca4a":{"7d":1},"addresses\tb43e7392":{"":1,"54ddb695":1,"eee9594a":1,"2d083908":1,"6c8fafed":1,"8e14ca4a":1},"paths\t/\tbody/table/tbody/tr/td":{"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\thits":5,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\tpages":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#0":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#3":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#9":1}},"whereabouts":{"at あおば書房第1店":{"宮城県\t宮城県仙台市青葉区本町3-1-1":1},"at 店舗一覧":{"宮城県\t宮城県仙台市青葉区本町3-1-1":1},"at あおば書房第2店":{"宮城県\t宮城県仙台市青葉区本町3-2-1":1},"at あおば書房第3店":{"宮城県\t宮城県仙台市青葉区本町3-3-1":1},"at あおば書房第4店":{"宮城県\t宮城県仙台市青葉区本町3-4-1":1},"at あおば書房第5店":{"宮城県\t宮城県仙台市青葉区本町3-5-1":1}}}','{"rules":"528bbf2c600587fa0ff1","asked":{"at":["本町3-1-1","本町3-2-1","本町3-3-1","本町3-4-1","本町3-5-1"],"named":[]},"answers":"f773c0aa06b875e8a6b4","answered_in":"20270103-032635-74cd","advised":["places"],"advice":"f06848849d6b3d982dde"}');
INSERT INTO "pages" VALUES('bfb378a8d82432f3169c','127.0.0.1:8401','http://127.0.0.1:8401/job',200,3,NULL,1.79894679297947597504e+09,1.79894679574817895889e+09,1.79894679574853038788e+09,NULL,NULL,'bcc3697cf72c22ff834e','utf-8',0,'{}','ja','["job"]',1,'[{"kind":"job","fields":{"title":"法人営業","location":"宮城県仙台市青葉区","requirements":"普通自動車免許","salary":"月給20万円","employment_type":"正社員","regions":["宮城県"],"category":"sales","salary_min":200000,"salary_max":200000,"salary_period":"month","currency":"JPY"},"method":"label","confidence":0.85,"address_keys":null,"link":null,"teaches":false}]','null','61bab640222bd28f9687','{"job":{"owner":{},"site names":{},"stated employers":{},"job board":{},"at 宮城県仙台市青葉区":{}}}','{"rules":"528bbf2c600587fa0ff1","asked":{"at":[],"named":["宮城県仙台市青葉区"]},"answers":"da39a3ee5e6b4b0d3255","answered_in":"20270103-032632-abdb","advised":["job"],"advice":"ef79b0c7d826f20765a8"}');
INSERT INTO "pages" VALUES('2857a4628c5cf16712d8','127.0.0.1:8401','http://127.0.0.1:8401/event',200,2,NULL,1.79894679304611206055e+09,1798946795.74302,1.79894679574336314201e+09,NULL,NULL,'6319f83c0622b802e352','utf-8',0,'{}','ja','["event"]',1,'[{"kind":"event","fields":{"name":"星空観察会","start":"2027-03-06","start_time":"19:00","venue":"あおば天文台","month":"2027-03"},"method":"label","confidence":0.97,"address_keys":null,"link":null,"teaches":false}]','null','dba2117196f0b0314549','{"event":{"at あおば天文台":{}}}','{"rules":"528bbf2c600587fa0ff1","asked":{"at":[],"named":["あおば天文台"]},"answers":"da39a3ee5e6b4b0d3255","answered_in":"20270103-032632-abdb","advised":["event"],"advice":"59efddb71c935cbbdcc0"}');
INSERT INTO "pages" VALUES('33f8ac29e0db59eae930','127.0.0.1:8401','http://127.0.0.1:8401/past',200,4,NULL,1.79894679318353295326e+09,1.79894679576403594017e+09,1.79894679576499891281e+09,NULL,NULL,'a64761b55badde4b0d7c','utf-8',0,'{}','ja','["event"]',1,'[{"kind":"event","fields":{"name":"秋の月見会","start":"2026-10-24","start_time":"19:00","venue":"あおば天文台","month":"2026-10"},"method":"label","confidence":0.97,"address_keys":null,"link":null,"teaches":false}]','null','dff2b354baa2377a1aa9','{"event":{"at あおば天文台":{}}}','{"rules":"528bbf2c600587fa0ff1","asked":{"at":[],"named":["あおば天文台"]},"answers":"da39a3ee5e6b4b0d3255","answered_in":"20270103-032632-abdb","advised":["event"],"advice":"59efddb71c935cbbdcc0"}');
INSERT INTO "pages" VALUES('fbd50923a3e51bbc3801','127.0.0.2:8402','http://127.0.0.2:8402/',200,1,NULL,1798946793.24739,1.79894679599098396301e+09,1.79894679599146556854e+09,NULL,NULL,'c824d8419de783034b23','utf-8',0,'{}','ja','["places"]',3,'[{"kind":"place","fields":{"name":"あおば書房 第1店","address":"宮城県仙台市青葉区本町3-1-1","normalized_address":"宮城県仙台市青葉区本町3-1-1","phone":"022-200-0001","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-1-1","宮城県仙台市青葉区本町3-1-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第7店","address":"宮城県仙台市青葉区本町3-7-1","normalized_address":"宮城県仙台市青葉区本町3-7-1","phone":"022-200-0007","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-7-1","宮城県仙台市青葉区本町3-7-1",""],"link":null,"teaches":true},{"kind":"place","fields":{"name":"あおば書房 第8店","address":"宮城県仙台市青葉区本町3-8-1","normalized_address":"宮城県仙台市青葉区本町3-8-1","phone":"022-200-0008","region":"宮城県","municipality":"仙台市青葉区"},"method":"pair","confidence":0.99,"address_keys":["本町3-8-1","宮城県仙台市青葉区本町3-8-1",""],"link":null,"teaches":true}]','null','8f308125b158d1ae7d93','{"places":{"paths\t\tbody/table/tbody/tr/td":{"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\thits":3,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\tpages":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#0":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#c":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#a":1},"settings\tb43e73921cca9974":{"42":1},"settings\tb43e73926ae1ff24":{"42":1},"settings\tb43e739254ddb695":{"42":1},"addresses\tb43e7392":{"":1,"1cca9974":1,"6ae1ff24":1,"54ddb695":1},"texts\tb43e7392":{"↓25f58625":1,"38807633":1,"↓c20c7238":1,"512845c5":1,"↓8277f069":1,"ef294cfe":1,"↓df5de7c2":1,"2928435b":1,"e56ecf3e":1,"↓56ad9f74":1,"4cbf7ba6":1,"6ae861e4":1,"2bb501ff":1,"be644a0d":1,"303975aa":1},"paths\t/\tbody/table/tbody/tr/td":{"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\thits":3,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\tpages":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#0":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#c":1,"pair\t店舗名\t[[\"td\"],\"tr\",[\"td\"],\"\",-1,0,0,\"\"]\t#a":1}},"whereabouts":{"at あおば書房第1店":{"宮城県\t宮城県仙台市青葉区本町3-1-1":1},"at 店舗一覧":{"宮城県\t宮城県仙台市青葉区本町3-1-1":1},"own about":{"宮城県\t宮城県仙台市青葉区本町3-1-1":1},"at あおば書房第7店":{"宮城県\t宮城県仙台市青葉区本町3-7-1":1},"at あおば書房第8店":{"宮城県\t宮城県仙台市青葉区本町3-8-1":1}}}','{"rules":"528bbf2c600587fa0ff1","asked":{"at":["本町3-1-1","本町3-7-1","本町3-8-1"],"named":[]},"answers":"f773c0aa06b875e8a6b4","answered_in":"20270103-032635-74cd","advised":["places"],"advice":"f06848849d6b3d982dde"}');
CREATE TABLE pair_lists (
	id TEXT NOT NULL, 
	used_at DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "pair_lists" VALUES('eac1f8b7b6bb52b0daf4',1.79894679539700055122e+09);
CREATE TABLE pairs (
	list_id TEXT, 
	name TEXT, 
	address TEXT, 
	name_key TEXT, 
	local_key TEXT, 
	region TEXT, 
	municipality TEXT
);
INSERT INTO "pairs" VALUES('eac1f8b7b6bb52b0daf4','あおば書房 第1店','宮城県仙台市青葉区本町3-1-1','あおば書房第1店','本町3-1-1','宮城県','仙台市青葉区');
CREATE TABLE paths (
	site TEXT, 
	kind TEXT, 
	hierarchy TEXT, 
	template TEXT, 
	path TEXT, 
	method TEXT, 
	hits INTEGER, 
	misses INTEGER, 
	pages INTEGER
);
INSERT INTO "paths" VALUES('127.0.0.1:8401','place','/','body/table/tbody/tr/td','td↑ tr↑ td↓ column-1','pair',5,0,1);
INSERT INTO "paths" VALUES('127.0.0.2:8402','place','/','body/table/tbody/tr/td','td↑ tr↑ td↓ column-1','pair',3,0,1);
CREATE TABLE records (
	id TEXT NOT NULL, 
	kind TEXT, 
	fields JSON, 
	regions TEXT, 
	month TEXT, 
	category TEXT, 
	url TEXT, 
	sources JSON, 
	method TEXT, 
	confidence DOUBLE, 
	first_seen DOUBLE, 
	last_seen DOUBLE, 
	created_at DOUBLE, 
	changed_at DOUBLE, 
	expires_at DOUBLE, 
	gone_at DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES('ra95c29bd64cae25','place','{"name":"あおば書房 第4店","address":"宮城県仙台市青葉区本町3-4-1","normalized_address":"宮城県仙台市青葉区本町3-4-1","phone":"022-200-0004","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops"]','pair',0.99,1.79894679285131692886e+09,1.79894679577200698853e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,NULL,NULL);
INSERT INTO "records" VALUES('re2a851a65d1a241','place','{"name":"あおば書房 第6店","address":"宮城県仙台市青葉区本町3-6-1","normalized_address":"宮城県仙台市青葉区本町3-6-1","phone":"022-200-0006","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops"]','pair',0.99,1.79894679285131692886e+09,1.79894679285131692886e+09,1.79894679323222947121e+09,1.79894679602725195885e+09,NULL,1.79894679602725195885e+09);
INSERT INTO "records" VALUES('r4ed78a3162fcdcf','place','{"name":"あおば書房 第2店","address":"宮城県仙台市青葉区本町3-2-1","normalized_address":"宮城県仙台市青葉区本町3-2-1","phone":"022-200-9999","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops"]','pair',0.99,1.79894679285131692886e+09,1.79894679577200698853e+09,1.79894679323222947121e+09,1.79894679602725195885e+09,NULL,NULL);
INSERT INTO "records" VALUES('rb63de5a3b03f060','event','{"name":"秋の月見会","start":"2026-10-24","start_time":"19:00","venue":"あおば天文台","month":"2026-10"}',NULL,'2026-10',NULL,'http://127.0.0.1:8401/past','["http://127.0.0.1:8401/past"]','label',0.97,1.79894679318353295326e+09,1.79894679576403594017e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,1792854000.0,NULL);
INSERT INTO "records" VALUES('rd70df5895c6b594','place','{"name":"あおば書房 第1店","address":"宮城県仙台市青葉区本町3-1-1","normalized_address":"宮城県仙台市青葉区本町3-1-1","phone":"022-200-0001","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops","http://127.0.0.2:8402/"]','pair',0.99,1.79894679285131692886e+09,1.79894679599098396301e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,NULL,NULL);
INSERT INTO "records" VALUES('r93a6d321fb13c96','place','{"name":"あおば書房 第5店","address":"宮城県仙台市青葉区本町3-5-1","normalized_address":"宮城県仙台市青葉区本町3-5-1","phone":"022-200-0005","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops"]','pair',0.99,1.79894679285131692886e+09,1.79894679577200698853e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,NULL,NULL);
INSERT INTO "records" VALUES('r0cb4da12db9502f','event','{"name":"星空観察会","start":"2027-03-06","start_time":"19:00","venue":"あおば天文台","month":"2027-03"}',NULL,'2027-03',NULL,'http://127.0.0.1:8401/event','["http://127.0.0.1:8401/event"]','label',0.97,1.79894679304611206055e+09,1798946795.74302,1.79894679323222947121e+09,1.79894679323222947121e+09,1804345200.0,NULL);
INSERT INTO "records" VALUES('ra02b538e7b1f854','job','{"title":"法人営業","location":"宮城県仙台市青葉区","requirements":"普通自動車免許","salary":"月給20万円","employment_type":"正社員","regions":["宮城県"],"category":"sales","salary_min":200000,"salary_max":200000,"salary_period":"month","currency":"JPY"}','|宮城県|',NULL,'sales','http://127.0.0.1:8401/job','["http://127.0.0.1:8401/job"]','label',0.85,1.79894679297947597504e+09,1.79894679574817895889e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,NULL,NULL);
INSERT INTO "records" VALUES('r8dc400e03fb9907','place','{"name":"あおば書房 第3店","address":"宮城県仙台市青葉区本町3-3-1","normalized_address":"宮城県仙台市青葉区本町3-3-1","phone":"022-200-0003","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.1:8401/shops','["http://127.0.0.1:8401/shops"]','pair',0.99,1.79894679285131692886e+09,1.79894679577200698853e+09,1.79894679323222947121e+09,1.79894679323222947121e+09,NULL,NULL);
INSERT INTO "records" VALUES('r14643a165152d50','place','{"name":"あおば書房 第7店","address":"宮城県仙台市青葉区本町3-7-1","normalized_address":"宮城県仙台市青葉区本町3-7-1","phone":"022-200-0007","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.2:8402/','["http://127.0.0.2:8402/"]','pair',0.99,1798946793.24739,1.79894679599098396301e+09,1.79894679332777428627e+09,1.79894679332777428627e+09,NULL,NULL);
INSERT INTO "records" VALUES('re64f698b124966d','place','{"name":"あおば書房 第8店","address":"宮城県仙台市青葉区本町3-8-1","normalized_address":"宮城県仙台市青葉区本町3-8-1","phone":"022-200-0008","region":"宮城県","municipality":"仙台市青葉区"}','|宮城県|',NULL,NULL,'http://127.0.0.2:8402/','["http://127.0.0.2:8402/"]','pair',0.99,1798946793.24739,1.79894679599098396301e+09,1.79894679332777428627e+09,1.79894679332777428627e+09,NULL,NULL);
CREATE TABLE runs (
	id TEXT NOT NULL, 
	spider TEXT, 
	signature TEXT, 
	arguments JSON, 
	started_at DOUBLE, 
	baseline DOUBLE, 
	finished_at DOUBLE, 
	outcome TEXT, 
	counts JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('20270103-032632-abdb','focused','90825c194d238e221ce9','{"keep":["event","job","places"],"pairs":"b385eb63cc29d8c7452d","paths":{"choice":"shortest","sharing":true,"induction":true}}',1.79894679242723870277e+09,0.0,1798946793.38919,'finished','{"sites":2,"undone":0,"pages":6,"records":12,"new":12,"gone":0,"held":0}');
INSERT INTO "runs" VALUES('20270103-032635-74cd','focused','90825c194d238e221ce9','{"keep":["event","job","places"],"pairs":"b385eb63cc29d8c7452d","paths":{"choice":"shortest","sharing":true,"induction":true}}',1.79894679539820218086e+09,1798946793.38919,1.79894679610089731216e+09,'finished','{"sites":2,"undone":0,"pages":6,"records":11,"new":0,"gone":1,"held":0}');
CREATE TABLE sites (
	site TEXT NOT NULL, 
	lessons JSON, 
	PRIMARY KEY (site)
);
INSERT INTO "sites" VALUES('127.0.0.1:8401','{"yields":{"records":{"/*":2.21,"ご案":0.73,"案内":0.73,"/shops":0.73,"/past":0.72,"/job":0.67,"/event":0.67,"/":-0.12},"leads":{"/*":-0.23,"/":0.13,"/shops":-0.12,"/job":-0.12,"/event":-0.11,"ご案":-0.11,"案内":-0.11,"/past":-0.05}},"traps":{}}');
INSERT INTO "sites" VALUES('127.0.0.2:8402','{"yields":{"records":{"/*":1.15,"/":1.15},"leads":{"/*":-0.07,"/":-0.07}},"traps":{}}');
CREATE TABLE visits (
	run_id TEXT NOT NULL, 
	site TEXT NOT NULL, 
	host TEXT, 
	ordinal INTEGER, 
	seeds JSON, 
	ended_at DOUBLE, 
	stop_reason TEXT, 
	detail TEXT, 
	moved_to TEXT, 
	language TEXT, 
	pages INTEGER, 
	records INTEGER, 
	new INTEGER, 
	gone INTEGER, 
	held INTEGER, 
	counts JSON, 
	PRIMARY KEY (run_id, site)
);
INSERT INTO "visits" VALUES('20270103-032632-abdb','127.0.0.1:8401','127.0.0.1',0,'[{"url":"http://127.0.0.1:8401/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null}]',1.79894679330035448074e+09,'exhausted','',NULL,'ja',5,9,9,0,0,'{}');
INSERT INTO "visits" VALUES('20270103-032632-abdb','127.0.0.2:8402','127.0.0.2',1,'[{"url":"http://127.0.0.2:8402/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null}]',1.79894679334048223495e+09,'exhausted','',NULL,'ja',1,3,3,0,0,'{}');
INSERT INTO "visits" VALUES('20270103-032635-74cd','127.0.0.1:8401','127.0.0.1',0,'[{"url":"http://127.0.0.1:8401/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null}]',1.79894679604856586456e+09,'exhausted','',NULL,'ja',5,8,0,1,0,'{"unchanged pages":4}');
INSERT INTO "visits" VALUES('20270103-032635-74cd','127.0.0.2:8402','127.0.0.2',1,'[{"url":"http://127.0.0.2:8402/","keep":null,"max_pages":null,"allow":null,"deny":null,"render":null,"region":null,"login":null}]',1.79894679608993291855e+09,'exhausted','',NULL,'ja',1,3,0,0,0,'{"unchanged pages":1,"pages read again":1}');
CREATE INDEX ix_runs_signature ON runs (signature);
CREATE INDEX ix_visits_site ON visits (site, ended_at);
CREATE INDEX ix_visits_waiting ON visits (run_id, ended_at, ordinal);
CREATE INDEX ix_visits_host ON visits (host, run_id);
CREATE INDEX ix_leases_worker ON leases (worker);
CREATE INDEX ix_pages_site ON pages (site);
CREATE INDEX ix_pages_copy_key ON pages (copy_key);
CREATE INDEX ix_entries_site ON entries (site);
CREATE INDEX ix_entries_block ON entries (block);
CREATE INDEX ix_entries_record_id ON entries (record_id);
CREATE INDEX ix_records_gone_at ON records (gone_at);
CREATE INDEX ix_paths_site ON paths (site);
CREATE INDEX ix_pairs_name ON pairs (list_id, name_key);
CREATE INDEX ix_pairs_local ON pairs (list_id, local_key);
CREATE INDEX ix_harvested_site ON harvested (site);
CREATE INDEX ix_harvested_name ON harvested (name_key);
CREATE INDEX ix_harvested_until ON harvested (until);
CREATE INDEX ix_harvested_local ON harvested (local_key);
COMMIT;
